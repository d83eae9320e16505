/** The rules of .gitignore files, matched in bounded time. */
@NullMarked
package dev.rivumi.git.ignore;

import org.jspecify.annotations.NullMarked;
