name: Release

on:
  release:
    types: [released]

permissions: {}

concurrency: release

jobs:
  move-major-tag:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    env:
      TAG: ${{ github.event.release.tag_name }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Check that the tag, the package and dist/ agree
        run: |
          npm ci
          npm run check-dist
          test "$TAG" = "v$(node dist/cli/index.js --version)"
      # A runner downloads and unpacks the whole commit for every job, so the major tag gets one without sources or tests.
      - name: Move the major tag, unless a later release has it
        env:
          # .github stays, because the workflow's token may not change a workflow.
          FILES: .github action.yml dist examples LICENSE package.json README.md
        run: |
          major="${TAG%%.*}"
          latest="$(git tag --list "$major.*" --sort=-version:refname | grep -v -e - | sed -n 1p)"
          if [ "$latest" != "$TAG" ]; then exit 0; fi
          read -ra files <<< "$FILES"
          tree="$(git ls-tree "$TAG" "${files[@]}" | git mktree)"
          parents=(-p "$TAG^{commit}")
          # The tag's last commit is a parent too, so that a workflow which pins that commit can still fetch it.
          if last="$(git rev-parse --quiet --verify "refs/tags/$major^{commit}")"; then parents+=(-p "$last"); fi
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          commit="$(git commit-tree "$tree" "${parents[@]}" -m "Release $TAG for runners")"
          git tag --force "$major" "$commit"
          git push --force origin "refs/tags/$major"

  publish-package:
    # Set this variable once npm knows this workflow as the package's trusted publisher.
    if: vars.PUBLISH_TO_NPM == 'true'
    needs: move-major-tag
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Publish, with a provenance that must name this repository
        run: |
          npm pkg set repository.type=git "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
          npm publish --provenance --access public
