export const hooksCalls = {};
