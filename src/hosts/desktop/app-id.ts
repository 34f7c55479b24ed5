/** The same as `appId` in electron-builder.yml. Windows shows notifications only under an installed app's id. */
export const APP_ID = 'app.hooktray';
