package dev.rivumi.runtime.content;

import dev.rivumi.request.RequestProblem;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.runtime.sql.Database;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stores what an owner lacks of some blobs. */
record BlobWriter(Database database, String owner, ContentLimits limits, BlobCollector collector) {
    private static final Logger LOG = LoggerFactory.getLogger(BlobWriter.class);
    private static final int MAX_PLANS = 5;
    private static final int MAX_TRIES_FOR_ROOM = 50;

    private interface Step<T> {
        T run(BlobInserts inserts) throws SQLException, IOException;
    }

    /**
     * Stores the roots, sets their {@code used_at}, and does the last work in a transaction in which they are all
     * there. Where little is missing, that transaction is the only one.
     */
    <T> T store(Collection<BlobNode> roots, String usedAt, Database.Work<T> last) {
        List<BlobAddress> addresses = roots.stream().map(BlobNode::address).toList();
        Step<T> finish = inserts -> {
            StalePlanException.unlessPresent(inserts.rows().update("used_at = " + usedAt, addresses));
            return last.run(inserts.sql());
        };
        for (int plans = 0; plans < MAX_PLANS; plans++) {
            WritePlan plan = WritePlan.of(database, owner, roots);
            try {
                return plans == 0 && plan.fitsOneTransaction() ? atOnce(plan, finish) : inSteps(plan, finish);
            } catch (StalePlanException e) {
                LOG.debug("The store changed under a writer, which starts again from what is there.");
            }
        }
        throw new RequestRefusedException(
                RequestProblem.QUEUE_FULL,
                "The store is so full that others took the room for these files. Try again later, or have the"
                        + " operator raise maxContentBytes.");
    }

    private <T> T atOnce(WritePlan plan, Step<T> finish) {
        List<BlobInserts.Loaded> blobs = BlobInserts.Loaded.of(plan.missing());
        return write(inserts -> {
            inserts.add(blobs);
            return finish.run(inserts);
        });
    }

    private <T> T inSteps(WritePlan plan, Step<T> finish) {
        List<BlobAddress> pinned = new ArrayList<>(plan.present());
        try {
            // Pinned first, or making room would take what the plan counts on.
            StalePlanException.unlessPresent(setUsedAt(BlobRows.PINNED, pinned));
            collector.makeRoom(owner, WritePlan.bytesOf(plan.missing()));
            for (List<WritePlan.Missing> batch : Batches.ofCost(WritePlan.Missing::cost, plan.missing())) {
                batch.forEach(missing -> pinned.add(missing.blob().address()));
                if (batch.get(0).size() > Batches.BYTES) {
                    addLarge(batch.get(0).blob());
                } else {
                    add(batch);
                }
            }
            return write(finish);
        } catch (RequestRefusedException | StalePlanException e) {
            setUsedAt("{now}", pinned);
            throw e;
        }
    }

    private void add(List<WritePlan.Missing> batch) {
        List<BlobInserts.Loaded> blobs = BlobInserts.Loaded.of(batch);
        writeWithRoom(WritePlan.bytesOf(batch), inserts -> {
            inserts.add(blobs);
            return true;
        });
    }

    private void addLarge(BlobNode blob) {
        long id = writeWithRoom(BlobRows.OVERHEAD_BYTES, BlobInserts::begin);
        try (VerifiedParts source = new VerifiedParts(blob)) {
            for (long done = 0; source.hasMore(); done += Batches.BYTES) {
                long offset = done;
                List<byte[]> parts = source.next(Batches.BYTES / BlobRows.PART_BYTES);
                writeWithRoom(BlobInserts.sizeOf(parts), inserts -> {
                    inserts.append(id, offset, parts);
                    if (!source.hasMore()) {
                        inserts.finish(id, blob);
                    }
                    return true;
                });
            }
        } catch (RequestRefusedException | StalePlanException e) {
            write(inserts -> {
                inserts.abandon(id);
                return true;
            });
            throw e;
        }
    }

    private boolean setUsedAt(String time, List<BlobAddress> addresses) {
        boolean allPresent = true;
        for (List<BlobAddress> some : Batches.ofSize(Batches.ROWS, addresses)) {
            allPresent &= write(inserts -> inserts.rows().update("used_at = " + time, some));
        }
        return allPresent;
    }

    private <T> T writeWithRoom(long bytes, Step<T> step) {
        for (int tries = 1; ; tries++) {
            try {
                return write(step);
            } catch (StalePlanException e) {
                if (!e.forRoom || tries == MAX_TRIES_FOR_ROOM) {
                    throw e;
                }
                collector.makeRoom(owner, bytes);
            }
        }
    }

    private <T> T write(Step<T> step) {
        return database.write(sql -> {
            BlobRows.lock(sql);
            return step.run(new BlobInserts(sql, owner, limits));
        });
    }
}
