package dev.rivumi.sandbox.guest;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.TunnelTarget;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.Semaphore;

/** A port in the sandbox. The host asks for each connection, so the guest cannot open more than the host wants. */
final class Tunnel {
    /** Each costs two threads. Further connections wait in the sandbox's own backlog. */
    static final int MAX_CONNECTIONS = 128;

    private final GuestLink link;
    private final Channel listener;
    private final TunnelTarget target;
    private final Semaphore vacancies = new Semaphore(MAX_CONNECTIONS);

    private Tunnel(GuestLink link, Channel listener, TunnelTarget target) {
        this.link = link;
        this.listener = listener;
        this.target = target;
    }

    @SuppressWarnings("AddressSelection") // The sandbox's loopback is IPv4, whichever this JVM prefers.
    static InetSocketAddress open(GuestLink link, TunnelTarget target) {
        Channel listener = link.open(Frame.Type.LISTEN, List.of());
        Frame answer;
        try {
            answer = listener.take(link.newBudget(), Frame.Type.READY, Frame.Type.END);
        } catch (SandboxException e) {
            listener.close();
            throw e;
        }
        if (answer.type() == Frame.Type.END) {
            throw new SandboxException(
                    SandboxException.Kind.FAILED,
                    "Cannot open a port in the sandbox (errno " + answer.number() + "). Is its loopback up?");
        }
        if (answer.number() < 1 || answer.number() > 0xFFFF) {
            throw link.violation("a port that cannot exist");
        }
        link.spawn("tunnel", new Tunnel(link, listener, target)::acceptAll);
        return new InetSocketAddress("127.0.0.1", answer.number());
    }

    private void acceptAll() {
        link.adopt(vacancies::release); // Wakes this thread when the sandbox ends.
        try {
            while (true) {
                vacancies.acquireUninterruptibly();
                Channel channel = link.open(Frame.Type.ACCEPT, List.of(Integer.toString(listener.id())));
                channel.take(WaitBudget.endless(), Frame.Type.READY);
                link.spawn("connection", () -> {
                    try {
                        TunnelConnection.serve(link, channel, target);
                    } finally {
                        vacancies.release();
                    }
                });
            }
        } catch (SandboxException ignored) {
            // The sandbox has ended.
        }
    }
}
