export const guardCalls = {};
