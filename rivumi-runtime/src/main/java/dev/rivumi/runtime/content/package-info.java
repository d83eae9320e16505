/**
 * Trees and their files in the database, each kept once for an owner.
 *
 * <p>A blob is a file's content, a page of a tree, or an index of pages. It is stored only after its children, and
 * counts the blobs that refer to it, so whoever has a tree's root has all of it. Runs hold roots. Every transaction
 * that adds a blob, a reference or a hold, or deletes a blob, first takes the store's lock and then looks again.
 */
@NullMarked
package dev.rivumi.runtime.content;

import org.jspecify.annotations.NullMarked;
