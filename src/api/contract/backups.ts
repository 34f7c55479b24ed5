export const backupsCalls = {};
