/**
 * Opens a repository of the caller's without side effects.
 *
 * <p>JGit's own {@code FileRepository} is not used. It runs {@code git} and a shell to find the system's settings, writes
 * probe files into the repository and saves what it measured in the home folder, and only a setting for the whole JVM,
 * which belongs to the application, can stop that. The first {@code ObjectInserter} in a JVM does the same. So this
 * package finds the files, and JGit parses packs, reftables, settings and revisions.
 */
@NullMarked
package dev.rivumi.git.repository;

import org.jspecify.annotations.NullMarked;
