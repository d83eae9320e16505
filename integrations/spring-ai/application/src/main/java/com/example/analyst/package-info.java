/** A Spring AI application whose model runs Python in sandboxes. */
@NullMarked
package com.example.analyst;

import org.jspecify.annotations.NullMarked;
