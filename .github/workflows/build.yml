name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  debian:
    name: Every test, on Debian
    runs-on: ubuntu-latest
    container:
      image: node:22-bookworm
      options: --init --shm-size=1g
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: git config --system --add safe.directory '*'
      - run: bash .ci/run

  system:
    name: Test and package on ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - run: npx install-electron
      - name: Test the main job with the real client and current Electron
        run: |
          if [ "$RUNNER_OS" = Linux ]; then
            sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
            xvfb-run -a npx vitest run test/desktop/any-system
          else
            npx vitest run test/desktop/any-system
          fi
      - name: Run the self-test through this system's own handler
        env:
          HOOKTRAY_HOME: ${{ runner.temp }}/hooktray
          CLAUDE_CONFIG_DIR: ${{ runner.temp }}/claude
        run: |
          node out/node/cli.cjs install
          node out/node/cli.cjs doctor --self-test
          node out/node/cli.cjs uninstall
      - name: Test the parts that need no POSIX tools
        run: npx vitest run test/lib/text test/lib/shell
      - name: Add the watcher for both architectures, since npm installs only the runner's own
        if: runner.os != 'Linux'
        run: |
          packages=$(node -p "['x64', 'arm64'].map((arch) => '@parcel/watcher-' + process.platform + '-' + arch + '@' + require('@parcel/watcher/package.json').version).join(' ')")
          npm install --no-save --force --ignore-scripts $packages
      - run: npm run dist -- -c.extraMetadata.homepage="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - uses: actions/upload-artifact@v4
        with:
          name: hooktray-${{ matrix.os }}
          if-no-files-found: error
          path: |
            release/*.dmg
            release/*.zip
            release/*.exe
            release/*.deb
            release/*.rpm
            release/*.tar.gz
