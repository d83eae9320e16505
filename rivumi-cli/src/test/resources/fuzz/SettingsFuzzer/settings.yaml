models:
  - {name: m, api: openai, key: "${KEY}", base-url: "${URL:https://example.com/v1}"}
store: {folder: ~/state}
environments:
  default: &base
    image: "a\u00e9"
    mounts: [/opt]
  other:
    <<: *base
