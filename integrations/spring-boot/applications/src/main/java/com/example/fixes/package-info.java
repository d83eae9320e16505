/** An application that has Rivumi fix a script. */
@NullMarked
package com.example.fixes;

import org.jspecify.annotations.NullMarked;
