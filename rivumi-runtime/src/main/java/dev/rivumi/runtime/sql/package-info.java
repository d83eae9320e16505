/** Bounded transactions over plain JDBC, the same on SQLite and PostgreSQL. */
@NullMarked
package dev.rivumi.runtime.sql;

import org.jspecify.annotations.NullMarked;
