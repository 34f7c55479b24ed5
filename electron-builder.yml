# Windows shows notifications only under this id, which src/desktop/desktop.entry.ts repeats.
appId: app.hooktray
productName: Hooktray
icon: assets/icons/app.png
directories:
  output: release
files:
  - out
  - assets/icons
  - assets/hooktray-hook.sh
  - "!node_modules/node-addon-api"
  - "!node_modules/@photostructure/sqlite/{src,dist/*.map}"
# The helper script and worker threads cannot look inside the archive.
asarUnpack:
  - out/node
  - out/once
  - out/doctor
  - node_modules
extraResources:
  - from: assets/bin
    to: bin
# SQLite ships prebuilt for Node-API, which Electron also speaks.
npmRebuild: false
electronLanguages: [en, en-US, zh_CN, zh-CN]
publish: null

electronFuses:
  # The one that stays on: with the app closed, each hook runs the engine through it.
  runAsNode: true
  enableCookieEncryption: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  # Flipping a fuse breaks the signature, and Apple silicon runs nothing unsigned.
  resetAdHocDarwinSignature: true

mac:
  category: public.app-category.developer-tools
  target:
    - { target: dmg, arch: [arm64, x64] }
    - { target: zip, arch: [arm64, x64] }
  entitlements: assets/entitlements.plist
  entitlementsInherit: assets/entitlements.plist
  extendInfo:
    LSUIElement: true
    NSAppleEventsUsageDescription: Hooktray brings up the terminal tab of a session, and stays quiet while that tab is in front.

win:
  target:
    - { target: nsis, arch: [x64, arm64] }
nsis:
  oneClick: true
  perMachine: false
  # Backups outlive the app.
  deleteAppDataOnUninstall: false

linux:
  executableName: hooktray
  category: Development
  maintainer: The Hooktray authors
  synopsis: Popups, backups and a guard for Claude Code
  # No AppImage: its mount vanishes on quit, and the engine that hooks run with it.
  target: [deb, rpm, tar.gz]
deb:
  recommends: [espeak-ng, xdotool]
