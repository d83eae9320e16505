package dev.rivumi.gateway;

/**
 * A feature of a model API through which a request could get around the sandbox, the model pin or the budget. All are
 * refused until {@link Model#allowing} names them.
 */
public enum SideDoor {
    /** Tools that the provider runs itself, such as web search and code execution, and tools of unknown types. */
    HOSTED_TOOLS,
    /** MCP servers that the provider connects to. */
    REMOTE_MCP,
    /** Images and documents given by URL. The provider fetches it, and the URL can carry data out. */
    URL_SOURCES,
    /** Files stored in the provider's account, given by id. */
    FILE_IDS,
    /** Reading or leaving state at the provider: stored responses, conversations, prompts and threads. */
    STORED_STATE,
    /** Fallback models, and tools that call a model of their own. */
    OTHER_MODELS,
    /** More than one choice a call ({@code n}). */
    MULTIPLE_CHOICES,
    /** Work outside the output cap: predictions, background runs, provider-side agents and compaction. */
    UNMETERED_WORK,
    /** Options that change the price or the payer: service tiers, fast and pro modes, audio, long-lived caches. */
    PRICING,
    /** JSON objects that repeat a key. When allowed, only the last value is checked and forwarded. */
    DUPLICATE_KEYS
}
