package com.example.box.sdk;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A client of the made-up service. All clients in one JVM see the same boxes, as those of one account would. */
public final class BoxCloud {
    private static final Map<String, Box> BOXES = new ConcurrentHashMap<>();

    private final boolean asRoot;

    /** Takes the user who runs a box's scripts: {@code app}, or {@code root} if this JVM is root. */
    public BoxCloud(String user) {
        if (!user.matches("app|root")) {
            throw new IllegalArgumentException("The user must be app or root.");
        }
        asRoot = user.equals("root");
    }

    /** Starts a box, which has no network and stops by itself a minute after its lifetime. */
    public Box create(String name, Map<String, String> tags, Duration lifetime) throws IOException {
        synchronized (BOXES) {
            if (BOXES.containsKey(name)) {
                throw new IOException("the name " + name + " is in use");
            }
            Box box = new Box(name, tags, lifetime.plusMinutes(1), asRoot);
            BOXES.put(name, box);
            return box;
        }
    }

    public List<Box> list() {
        return List.copyOf(BOXES.values());
    }

    /** Returns once there is no box of this name. */
    public void delete(String name, long timeoutMillis) throws IOException {
        Box box = BOXES.get(name);
        if (box != null) {
            box.delete(timeoutMillis);
            BOXES.remove(name, box);
        }
    }
}
