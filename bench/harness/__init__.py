"""Runs Java workloads on several VMs and compares their output and their cost."""
