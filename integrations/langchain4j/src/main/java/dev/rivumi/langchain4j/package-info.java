/** Rivumi's sandboxes as tools and as a code execution engine of LangChain4j. */
@NullMarked
package dev.rivumi.langchain4j;

import org.jspecify.annotations.NullMarked;
