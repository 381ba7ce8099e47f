vim.filetype.add({ extension = { plan = "plan" } })
