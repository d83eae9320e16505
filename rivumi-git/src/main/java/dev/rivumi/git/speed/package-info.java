/** What makes large projects quick: sharing work between cores, and remembering its results. */
@NullMarked
package dev.rivumi.git.speed;

import org.jspecify.annotations.NullMarked;
