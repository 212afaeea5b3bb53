name: Image

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  image:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
        working-directory: deploy
    steps:
      - uses: actions/checkout@v4
      - name: Build it, import the sample forum, and serve
        run: |
          echo "SEENIT_WEB_TOKEN=$(openssl rand -hex 24)" >.env
          docker compose build
          docker compose run --rm -T -v "$PWD/../examples:/examples:ro" seenit import /examples/forum.jsonl
          docker compose up --wait
      - name: Ask it
        run: |
          jq -Rs '{text: .}' ../examples/link-error.log |
            curl -fsS -H "Authorization: Bearer $(cut -d= -f2 .env)" --json @- http://127.0.0.1:8377/api/ask |
            jq -e '.verdict == "answer"'
          docker compose exec -T seenit seenit mcp </dev/null
      - if: always()
        run: docker compose logs
