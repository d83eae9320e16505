<?xml version="1.0" encoding="UTF-8"?>
<testsuites><testsuite name="s"><testcase classname="a.B$C" name="d" file="e"><skipped type="todo"/><failure><![CDATA[f]]></failure><error/></testcase></testsuite></testsuites>
