package dev.rivumi.runtime.content;

/** Rolls back a transaction whose plan no longer holds, because of what others did since it was made. */
final class StalePlanException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Whether the room is gone; otherwise a blob is. */
    final boolean forRoom;

    private StalePlanException(boolean forRoom) {
        super(null, null, false, false);
        this.forRoom = forRoom;
    }

    static void unlessPresent(boolean present) {
        if (!present) {
            throw new StalePlanException(false);
        }
    }

    static void unlessRoom(boolean room) {
        if (!room) {
            throw new StalePlanException(true);
        }
    }
}
