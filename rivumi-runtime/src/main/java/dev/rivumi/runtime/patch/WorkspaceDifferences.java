package dev.rivumi.runtime.patch;

import dev.rivumi.core.tree.Entry;
import dev.rivumi.sandbox.FileInfo;
import java.util.List;

/**
 * How a workspace differs from what it started with, before any rule is applied.
 *
 * @param written all but folders that is new or has changed, sorted by path
 * @param deleted the files and links that are gone, or are now folders
 * @param closedFolders folders that may have changed, and were not entered because nothing in them can be kept
 * @param emptyFolders new folders with nothing in them
 */
record WorkspaceDifferences(
        List<FileInfo> written, List<Entry> deleted, List<String> closedFolders, List<String> emptyFolders) {}
