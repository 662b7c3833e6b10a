// Lung Opacity
// column: Lung Opacity
// definition: Part of a lung is whiter than normal: an opacity, infiltrate, consolidation, scar, interstitial pattern or coarse markings.
// denied_by: lung_abnormality
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(d:Disorder)
WHERE d.id IN ['lung_opacity', 'interstitial_disease', 'lung_scarring', 'coarse_markings']
RETURN f.id AS finding
