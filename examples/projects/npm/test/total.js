const { equal } = require("@example/expect");
const { total } = require("../src/total.js");

equal(total([255, 1000]), 1255);
