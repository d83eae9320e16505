package dev.rivumi.core.internal;

/** How a request is written as JSON. */
public enum RequestForm {
    /** All of it, with its content. */
    WHOLE,
    /** All of it, with a digest and a size in place of each content. */
    BY_DIGEST
}
