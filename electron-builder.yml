# Windows shows notifications only under this id, which src/hosts/desktop/app-id.ts repeats.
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
  - "!node_modules/@parcel/watcher/{src,node_modules/node-addon-api}"
  - "!node_modules/@photostructure/sqlite/{src,dist/*.map}"
# The helper script and worker threads cannot look inside the archive.
asarUnpack:
  - out/node
  - node_modules
extraResources:
  - from: assets/bin
    to: bin
  - README*.md
  - docs
extraMetadata:
  # deb and rpm insist on a home page. This one is the manual that they install.
  homepage: file:///opt/Hooktray/resources/README.md
beforePack: assets/packaging/before-pack.cjs
# SQLite and the watcher ship prebuilt for Node-API, which Electron also speaks.
npmRebuild: false
electronLanguages: [en, en-US, zh_CN, zh-CN]
publish: null

electronFuses:
  # The one that stays on: a hook that finds no engine starts one through it.
  runAsNode: true
  # There are no cookies, and the key for them would raise a keychain prompt on macOS.
  enableCookieEncryption: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  # Flipping a fuse breaks the signature, and Apple silicon runs nothing unsigned.
  resetAdHocDarwinSignature: true

mac:
  category: public.app-category.developer-tools
  minimumSystemVersion: "13.0"
  target:
    - { target: dmg, arch: [arm64, x64] }
    - { target: zip, arch: [arm64, x64] }
  entitlements: assets/packaging/entitlements.plist
  entitlementsInherit: assets/packaging/entitlements.plist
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
  syncDesktopName: true
  # Icon themes look for no size above 512.
  icon: assets/packaging/linux-icons
  category: Development
  maintainer: The Hooktray authors
  synopsis: Popups, backups and a guard for Claude Code
  # No AppImage: its mount vanishes on quit, and the engine that hooks run with it.
  target: [deb, rpm, tar.gz]
deb:
  afterInstall: assets/packaging/after-install.sh
  afterRemove: assets/packaging/after-remove.sh
  # Electron needs them even as Node. Left to itself, apt may take an OSS emulation for libasound2.
  depends: [libgtk-3-0, libnotify4, libnss3, libgbm1, libasound2t64 | libasound2, xdg-utils]
  recommends: [espeak-ng, xdotool]
rpm:
  afterInstall: assets/packaging/after-install.sh
  afterRemove: assets/packaging/after-remove.sh
  # By library, since Fedora and openSUSE name the packages differently.
  depends:
    - libgtk-3.so.0()(64bit)
    - libnotify.so.4()(64bit)
    - libnss3.so()(64bit)
    - libgbm.so.1()(64bit)
    - libasound.so.2()(64bit)
    - xdg-utils
  # These links would collide with those of any other app on the same Electron.
  fpm: [--rpm-rpmbuild-define, _build_id_links none]
