/** The source of an MCP server with two tools, `ping` and `ask`. */
export const MCP_SERVER = `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'x', version: '1' } },
    'tools/list': { tools: ['ping', 'ask'].map((name) => ({ name, inputSchema: { type: 'object' } })) },
  }[method] ?? { content: [{ type: 'text', text: 'pong' }] };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
});`;
