/** A data analyst that runs Python in a managed sandbox, once on LangChain4j and once on Spring AI. */
@NullMarked
package dev.rivumi.examples.frameworks;

import org.jspecify.annotations.NullMarked;
