/** A path as a person types it, with a leading `~` standing for the home folder. */
export function expandHome(path: string, home: string): string {
  return path.replace(/^~(?=$|[\\/])/, () => home);
}
