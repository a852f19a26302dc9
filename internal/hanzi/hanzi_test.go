package hanzi

import "testing"

func TestEitherScriptGivesTheOneAskedFor(t *testing.T) {
	for simplified, traditional := range map[string]string{
		"为什么测试失败了？": "為什麼測試失敗了？",
		"头发和发现，v2":  "頭髮和發現，v2",
		"显著的后果":     "顯著的後果",
	} {
		for _, text := range []string{simplified, traditional} {
			if got, err := Simplified(text); got != simplified || err != nil {
				t.Errorf("Simplified(%s) = %s, %v", text, got, err)
			}
			if got, err := Traditional(text); got != traditional || err != nil {
				t.Errorf("Traditional(%s) = %s, %v", text, got, err)
			}
		}
	}
}
