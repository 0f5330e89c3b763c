# Tests each push on the three systems. A tag such as v1.2.3 also publishes the binaries and the page.
name: build

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v6
      - run: rustup update --no-self-update stable
      - run: cargo test --locked

  # Racket, Chromium and Wine too. Ubuntu's Chromium is a snap, so this runs in Debian.
  everything:
    runs-on: ubuntu-latest
    container: rust:1.95-trixie
    steps:
      - uses: actions/checkout@v6
      - run: .ci/run

  download:
    if: startsWith(github.ref, 'refs/tags/v')
    strategy:
      matrix:
        include:
          - file: qubic-linux-x86_64
            system: ubuntu-latest
            build: .ci/linux-binary
          - file: qubic.exe
            system: windows-latest
            # A student's laptop may lack Visual C++'s runtime.
            build: |
              RUSTFLAGS=-Ctarget-feature=+crt-static cargo build --locked --release
              cp target/release/qubic.exe target/
          - file: qubic-macos
            system: macos-latest
            build: |
              rustup target add x86_64-apple-darwin
              cargo build --locked --release --target aarch64-apple-darwin --target x86_64-apple-darwin
              lipo -create -output target/qubic-macos target/*-apple-darwin/release/qubic
          - file: qubic.html
            system: ubuntu-latest
            build: web/build
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v6
      - run: rustup update --no-self-update stable
      - if: matrix.file == 'qubic-linux-x86_64'
        run: |
          "$CONDA/bin/conda" create -q -y -p ~/micromamba --override-channels -c conda-forge micromamba
          echo ~/micromamba/bin >> "$GITHUB_PATH"
      - run: ${{ matrix.build }}
        shell: bash
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.file }}
          path: target/${{ matrix.file }}
          if-no-files-found: error

  publish:
    needs: [test, everything, download]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes qubic*
        env:
          GH_TOKEN: ${{ github.token }}
