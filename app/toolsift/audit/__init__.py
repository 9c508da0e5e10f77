"""The audit: problems that show with no cases. Will each tool load on each host, and can it be found?"""
