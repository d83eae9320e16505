/** The bots of docs/recipes. */
@NullMarked
package dev.rivumi.examples.recipes;

import org.jspecify.annotations.NullMarked;
