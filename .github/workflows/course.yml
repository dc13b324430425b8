name: Test and publish

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  BIOENERGY_DATA: ${{ github.workspace }}/build/downloads
  BIOENERGY_REQUIRE_DOWNLOADS: "1"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - run: python -m pip install --constraint constraints.txt --editable ".[test]"
      - uses: actions/cache@v4
        with:
          path: build/downloads
          key: downloads-${{ hashFiles('bioenergy_utils/datasets/downloads.py') }}
      - run: bioenergy fetch
      # What `make test` runs. Windows has no make.
      - run: python -m pytest -n 2 --dist loadfile

  site:
    needs: test
    if: github.ref == 'refs/heads/main'
    runs-on: ubuntu-latest
    timeout-minutes: 60
    concurrency: site
    permissions:
      contents: write
    env:
      BIOENERGY_REPOSITORY: ${{ github.repository }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/cache@v4
        with:
          path: build/downloads
          key: downloads-${{ hashFiles('bioenergy_utils/datasets/downloads.py') }}
      - run: make lint fetch site
      # Colab opens notebooks from a branch, so the site is a branch. It has one commit, and the
      # explorers' pictures never enter the history of the course.
      - name: Publish to the gh-pages branch
        working-directory: build/site
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          touch .nojekyll
          git init --quiet --initial-branch gh-pages
          git add --all
          git -c user.name="GitHub Actions" -c user.email="actions@users.noreply.github.com" \
            commit --quiet --message "Publish the site of $GITHUB_SHA"
          gh auth setup-git
          git push --force "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" gh-pages
