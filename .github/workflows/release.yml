# Attaches what ci/assets builds to the release of a tag such as v1.2.3. It does not run ci/release,
# so run that before you tag. This workflow has been linted, and has not run on GitHub.
name: Release
on:
  push:
    tags: ["v*"]
permissions: {}
jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    permissions:
      contents: read
    # The scripts install Debian's packages by name. The tests need an init that reaps processes.
    container:
      image: debian:12
      options: --init
    steps:
      - run: apt-get update -qq && apt-get install -qq -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: ci/assets "$GITHUB_REF_NAME"
      - uses: actions/upload-artifact@v6
        with:
          name: assets
          path: build/assets
          if-no-files-found: error
  # Only this job may write, and it runs nothing that was built.
  publish:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: assets
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          TAG: ${{ github.ref_name }}
        run: |
          sha256sum --check SHA256SUMS
          if gh release view "$TAG" >/dev/null 2>&1; then
            gh release upload "$TAG" ./* --clobber
          else
            gh release create "$TAG" ./* --verify-tag --title "clreport ${TAG#v}" \
              --notes "See [the changelog]($GITHUB_SERVER_URL/$GH_REPO/blob/$TAG/CHANGELOG.md)."
          fi
