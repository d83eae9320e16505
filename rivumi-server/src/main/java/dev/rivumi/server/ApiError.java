package dev.rivumi.server;

import dev.rivumi.jetty.http.HttpStatus;
import dev.rivumi.request.RequestRefusedException;
import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import org.slf4j.LoggerFactory;

/** The codes that HTTP adds to a request's own, and those of a request that have another status than 400. */
enum ApiError {
    INVALID_HTTP(400),
    INVALID_PARAMETER(400),
    INVALID_CURSOR(400),
    UNAUTHORIZED(401),
    NOT_FOUND(404),
    RUN_NOT_FOUND(404),
    METHOD_NOT_ALLOWED(405),
    REQUEST_TIMEOUT(408),
    RUN_NOT_FINISHED(409),
    CONTENT_MISSING(409),
    REQUEST_TOO_LARGE(413),
    SOURCE_FILE_TOO_LARGE(413),
    SOURCE_TREE_TOO_LARGE(413),
    UNSUPPORTED_MEDIA_TYPE(415),
    QUEUE_FULL(429),
    SERVER_BUSY(429),
    INTERNAL_ERROR(500),
    UNAVAILABLE(503);

    private final int status;

    ApiError(int status) {
        this.status = status;
    }

    static int statusOf(RequestRefusedException refusal) {
        return Arrays.stream(values())
                .filter(kind -> kind.code().equals(refusal.code()))
                .map(kind -> kind.status)
                .findFirst()
                .orElse(HttpStatus.BAD_REQUEST_400);
    }

    /** The same for a run that never was, one that is deleted and another owner's. */
    static RequestRefusedException noSuchRun() {
        return RUN_NOT_FOUND.because("This key has no such run. Check the id; ended runs are deleted in time.");
    }

    static RequestRefusedException stopping() {
        return UNAVAILABLE.because("The server is stopping. Try again shortly.");
    }

    /** A body's own faults are refusals, so an {@link IOException} while it is read comes from the disk. */
    static RequestRefusedException cannotSpool(IOException cause) {
        LoggerFactory.getLogger(ApiError.class).error("A body could not be kept: {}", cause.getMessage());
        return UNAVAILABLE.because("The server has no room for the files. Its log has the cause.");
    }

    static RequestRefusedException internalError() {
        return INTERNAL_ERROR.because("The server failed. Its log has the cause.");
    }

    RequestRefusedException because(String message) {
        return new RequestRefusedException(code(), message);
    }

    private String code() {
        return name().toLowerCase(Locale.ROOT);
    }
}
