/** An example of a sandbox backend for a service that offers only exec, upload and download. */
@NullMarked
package com.example.box;

import org.jspecify.annotations.NullMarked;
