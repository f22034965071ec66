/** Text forms that several packages share. */
@NullMarked
package io.jfabric.launch.text;

import org.jspecify.annotations.NullMarked;
