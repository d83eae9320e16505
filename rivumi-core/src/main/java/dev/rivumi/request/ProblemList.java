package dev.rivumi.request;

import java.util.ArrayList;
import java.util.List;

/** Gathers a request's problems, up to a bound. */
final class ProblemList {
    private static final int MOST = 100;

    private final List<RequestProblem> found = new ArrayList<>();

    /** Notes a problem, and refuses at once when there are too many to be worth reading on. */
    void add(String code, String field, String message) {
        found.add(new RequestProblem(code, message, field));
        if (found.size() >= MOST) {
            refuseIfAny();
        }
    }

    void addAll(RequestRefusedException refusal) {
        refusal.problems().forEach(problem -> add(problem.code(), problem.field(), problem.message()));
    }

    /** Returns the refusal for a problem that ends the reading. It goes first, ahead of those found so far. */
    RequestRefusedException fatal(String code, String field, String message) {
        found.add(0, new RequestProblem(code, message, field));
        return new RequestRefusedException(found);
    }

    boolean any() {
        return !found.isEmpty();
    }

    void refuseIfAny() {
        if (any()) {
            throw new RequestRefusedException(found);
        }
    }
}
