import { app, dialog } from 'electron';
import { languageOfLocale } from '../../lib/text/localized';
import { messageOf } from '../../lib/text/problem';
import { trayText } from './tray-text';

/** Ends the app either way. After a move, macOS starts it again from its new place. */
export async function offerMoveToApplications(): Promise<void> {
  const text = trayText[languageOfLocale(app.getLocale())];
  app.focus({ steal: true });
  const buttons = [text.move, text.quit];
  const { response } = await dialog.showMessageBox({ message: text.mustMove, buttons, defaultId: 0, cancelId: 1 });
  try {
    if (response === 0) app.moveToApplicationsFolder();
  } catch (error) {
    dialog.showErrorBox(text.moveByHand, messageOf(error));
  }
  app.quit();
}
