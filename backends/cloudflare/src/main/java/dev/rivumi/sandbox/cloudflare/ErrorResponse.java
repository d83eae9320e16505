package dev.rivumi.sandbox.cloudflare;

import java.io.IOException;

/** An answer from the Worker that is not a success. Its message is untrusted: see {@link WorkerClient#describe}. */
final class ErrorResponse extends IOException {
    private static final long serialVersionUID = 1L;

    private final int status;
    private final String code;

    ErrorResponse(int status, String code, String message) {
        super(message);
        this.status = status;
        this.code = code;
    }

    int status() {
        return status;
    }

    boolean has(String code) {
        return this.code.equals(code);
    }

    boolean isTransient() {
        return (status >= 500 && !has("no_api_key")) || status == 429;
    }
}
