package dev.rivumi.gateway.dialect;

import dev.rivumi.gateway.SideDoor;
import java.util.OptionalInt;
import java.util.Set;

/** What the operator lets a request to one model do. */
public record RequestRules(String model, OptionalInt outputCap, Set<SideDoor> openDoors, Set<String> extraFields) {}
