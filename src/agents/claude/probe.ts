/** The `notification_type` of Hooktray's own test event. The engine sends its message back and records nothing. */
export const PROBE_TYPE = 'hooktray_probe';
