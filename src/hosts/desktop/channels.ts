export const CALL_CHANNEL = 'hooktray:call';
export const PUSH_CHANNEL = 'hooktray:push';
