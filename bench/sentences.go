package main

type hangingSentence struct{ voice, before, after string }

func hangingSentences() []hangingSentence {
	return []hangingSentence{
		{"af_heart", "Open the settings file and", "check the port."},
		{"am_michael", "I want you to change the", "timeout."},
		{"bf_emma", "Move that function to", "another file."},
		{"af_bella", "Run the tests again and", "tell me what fails."},
		{"bm_george", "Please take a look at the", "second error."},
		{"am_fenrir", "After that we need to", "update the docs."},
		{"af_sarah", "Commit what you have and", "push it."},
		{"am_puck", "I think the problem is in the", "login page."},
		{"bf_isabella", "Set the default value to", "twenty."},
		{"af_kore", "Could you delete the", "old branch?"},
	}
}

// replies are single sentences of 10 to 25 words, such as an agent says. No two
// begin alike, so that none is helped by the cache of phrases.
func replies() []string {
	return []string{
		"All the tests pass now, and the branch is ready for you to review.",
		"The build failed because one of the packages could not find its header files.",
		"I moved the parser into its own file and updated every place that calls it.",
		"Do you want me to keep the old behaviour behind a flag or remove it?",
		"Before I delete anything, please confirm that the backup from last night has finished.",
		"There are three places where the connection is opened but never closed.",
		"That error comes from the cache, which still holds the answer that the server gave before you changed the password this morning.",
		"Nothing in the logs explains why the second request was so slow.",
	}
}
