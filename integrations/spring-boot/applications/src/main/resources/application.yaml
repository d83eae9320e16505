rivumi:
  models:
    - name: model-name
      api: openai
      key: ${MODEL_KEY}
      base-url: ${MODEL_URL}
      prices: {input: 2, output: 10}
  policy:
    checks: [python3 script.py]
  limits:
    max-running: 4
