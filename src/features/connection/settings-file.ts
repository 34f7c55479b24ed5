import { join } from 'node:path';
import type { Locations } from '../../store/locations';

export const userSettingsFile = (locations: Locations): string => join(locations.claude, 'settings.json');
