/** What a caller asks for, and the {@link dev.rivumi.request.RequestValidator} that alone can make a request. */
@NullMarked
package dev.rivumi.request;

import org.jspecify.annotations.NullMarked;
