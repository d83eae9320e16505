package dev.rivumi.git.diff;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.eclipse.jgit.diff.Edit;
import org.eclipse.jgit.diff.EditList;
import org.eclipse.jgit.diff.MyersDiff;
import org.eclipse.jgit.diff.RawText;
import org.eclipse.jgit.diff.RawTextComparator;
import org.eclipse.jgit.diff.Sequence;
import org.eclipse.jgit.diff.SequenceComparator;
import org.eclipse.jgit.errors.DiffInterruptedException;

/**
 * Finds the lines that differ, with JGit's Myers diff on a budget.
 *
 * <p>A minimal diff takes quadratic time on input built for it. When the budget runs out, all between the common
 * start and end becomes one replacement, which is longer but as exact. One instance serves one patch.
 */
final class LineDiff {
    private static final int MAX_LINES = 1_000_000;
    private static final long STEPS_PER_LINE = 8;
    private static final long MAX_SPARE_STEPS_PER_FILE = 10_000_000;
    private static final RawTextComparator EXACT = RawTextComparator.DEFAULT;

    private static final class OutOfStepsException extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    /** Some of a text's lines. */
    private static final class Lines extends Sequence {
        private final RawText text;
        private final int[] numbers;
        private final int[] hashes;

        Lines(RawText text, int[] numbers) {
            this.text = text;
            this.numbers = numbers;
            this.hashes =
                    Arrays.stream(numbers).map(line -> EXACT.hash(text, line)).toArray();
        }

        /** Leaves out lines that the other side lacks, as git does. They cannot match, and are most of a big edit. */
        Lines alsoIn(Lines other) {
            int[] present = other.hashes.clone();
            Arrays.sort(present);
            return new Lines(
                    text,
                    IntStream.range(0, size())
                            .filter(i -> Arrays.binarySearch(present, hashes[i]) >= 0)
                            .map(i -> numbers[i])
                            .toArray());
        }

        @Override
        public int size() {
            return numbers.length;
        }
    }

    private final class CountingComparator extends SequenceComparator<Lines> {
        @Override
        public boolean equals(Lines a, int i, Lines b, int j) {
            boolean sameHash = a.hashes[i] == b.hashes[j];
            stepsLeft -= sameHash ? 1 + a.text.getRawString(a.numbers[i]).remaining() / 64 : 1;
            if (stepsLeft < 0) {
                throw new OutOfStepsException();
            }
            return sameHash && EXACT.equals(a.text, a.numbers[i], b.text, b.numbers[j]);
        }

        /** Constant, so that JGit settles no comparison by itself and every one is counted. */
        @Override
        public int hash(Lines lines, int index) {
            return 0;
        }
    }

    private long spareSteps = 5 * MAX_SPARE_STEPS_PER_FILE;
    private long stepsLeft;

    EditList edits(RawText a, RawText b) {
        Edit region = differingRegion(a, b);
        if (region.isEmpty()) {
            return new EditList();
        }
        int lineCount = region.getLengthA() + region.getLengthB();
        if (region.getType() != Edit.Type.REPLACE || lineCount > MAX_LINES) {
            return EditList.singleton(region);
        }
        Lines allOfA = new Lines(
                a, IntStream.range(region.getBeginA(), region.getEndA()).toArray());
        Lines allOfB = new Lines(
                b, IntStream.range(region.getBeginB(), region.getEndB()).toArray());
        Lines left = allOfA.alsoIn(allOfB);
        Lines right = allOfB.alsoIn(allOfA);
        long borrowed = Math.min(spareSteps, MAX_SPARE_STEPS_PER_FILE);
        stepsLeft = borrowed + STEPS_PER_LINE * lineCount;
        try {
            return between(region, left, right, MyersDiff.INSTANCE.diff(new CountingComparator(), left, right));
        } catch (OutOfStepsException e) {
            return EditList.singleton(region);
        } catch (DiffInterruptedException e) {
            // JGit cleared the flag.
            Thread.currentThread().interrupt();
            return EditList.singleton(region);
        } finally {
            spareSteps -= Math.max(0, borrowed - Math.max(0, stepsLeft));
        }
    }

    private static Edit differingRegion(RawText a, RawText b) {
        int start = 0;
        int endA = a.size();
        int endB = b.size();
        while (start < endA && start < endB && EXACT.equals(a, start, b, start)) {
            start++;
        }
        while (start < endA && start < endB && EXACT.equals(a, endA - 1, b, endB - 1)) {
            endA--;
            endB--;
        }
        return new Edit(start, endA, start, endB);
    }

    /** Returns the gaps in the region between the lines that the edits of the shortened sides leave paired. */
    private static EditList between(Edit region, Lines left, Lines right, EditList shortened) {
        shortened.add(new Edit(left.size(), right.size()));
        EditList gaps = new EditList();
        int nextA = region.getBeginA();
        int nextB = region.getBeginB();
        int i = 0;
        int j = 0;
        for (Edit edit : shortened) {
            for (; i < edit.getBeginA(); i++, j++) {
                gaps.add(new Edit(nextA, left.numbers[i], nextB, right.numbers[j]));
                nextA = left.numbers[i] + 1;
                nextB = right.numbers[j] + 1;
            }
            i = edit.getEndA();
            j = edit.getEndB();
        }
        gaps.add(new Edit(nextA, region.getEndA(), nextB, region.getEndB()));
        gaps.removeIf(Edit::isEmpty);
        return gaps;
    }
}
