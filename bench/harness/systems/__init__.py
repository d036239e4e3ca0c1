"""Workloads of several processes. Each is a function that starts them from JAVA_HOME and prints its results."""
